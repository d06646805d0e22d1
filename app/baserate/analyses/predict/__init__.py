"""What is a positive result worth in my clinic?"""
