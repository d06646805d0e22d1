"""Reading a correlation matrix as manuals, journals, SPSS, R and Excel give it."""
