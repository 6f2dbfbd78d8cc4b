"""The Run view: what is the algorithm doing?"""
