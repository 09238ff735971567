config_setting(
    name = "release",
    values = {"compilation_mode": "opt"},
    visibility = ["//:__subpackages__"],
)
