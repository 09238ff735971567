workspace(name = "hlslc")

load("//tools:dependencies.bzl", "hlslc_dependencies")
load("//tools:offline.bzl", "offline_repositories")

offline_repositories()

hlslc_dependencies()
