"""Nothing to set up."""

def rules_java_dependencies():
    pass

def rules_java_toolchains():
    pass
