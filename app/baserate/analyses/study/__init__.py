"""Are more of my patients impaired than chance gives?"""
