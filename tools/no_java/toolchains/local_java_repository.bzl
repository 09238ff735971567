"""Nothing to set up."""

def local_java_repository(**_attributes):
    pass
