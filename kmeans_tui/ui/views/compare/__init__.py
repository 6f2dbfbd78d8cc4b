"""The Compare view: what changes from one K to the next?"""
