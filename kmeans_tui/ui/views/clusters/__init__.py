"""The Clusters view: what sets each cluster apart?"""
