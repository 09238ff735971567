{ global: hlslc_*; local: *; };
