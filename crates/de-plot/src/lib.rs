//! Print-quality line, band and stacked plots as PNG, with no system font.
