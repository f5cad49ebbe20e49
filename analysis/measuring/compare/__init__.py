"""`compare`: is one strategy better than another?"""
