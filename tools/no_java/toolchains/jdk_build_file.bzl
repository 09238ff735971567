"""Nothing to set up."""

JDK_BUILD_TEMPLATE = ""
