workspace(name = "hlslc")

load("//tools:offline.bzl", "offline_repositories")
load("//tools:spirv.bzl", "spirv_repository")

offline_repositories()

spirv_repository(name = "spirv")
