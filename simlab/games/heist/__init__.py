"""We Destroyed the World; Now What?"""
