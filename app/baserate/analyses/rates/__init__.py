"""How many healthy people show j or more on this battery?"""
