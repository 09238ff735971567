load("//tools:build.bzl", "hlslc_room")

exports_files(["exports.lds"])

hlslc_room(
    name = "dxcompiler",
    users = [""],
    deps = [
        "//driver",
        "//driver/flags",
        "//driver/system",
        "//driver/system:hosting",
        "//emit",
    ],
)
