"""The Choose K view: which K, and how sure?"""
