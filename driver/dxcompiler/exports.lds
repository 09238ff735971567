{ global: DxcCreateInstance; DxcCreateInstance2; local: *; };
