"""Where does this mood score stand, and has it changed?"""
