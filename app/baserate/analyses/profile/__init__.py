"""How unusual are this patient's low scores and differences?"""
