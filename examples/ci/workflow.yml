# A GitHub Actions workflow for a project that keeps hlslc's tarball in third_party/, and this folder as ci/.
name: Shaders
on: [push, pull_request]
jobs:
  shaders:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install the validator
        run: command -v spirv-val || (sudo apt-get update && sudo apt-get install -y spirv-tools)
      - name: Unpack hlslc
        run: mkdir hlslc && tar -xzf third_party/hlslc-*.tar.gz --strip-components=1 -C hlslc
      - name: Compile, validate, and hold the sizes to their baseline
        run: PATH=$PWD/hlslc/bin:$PATH ci/check-sizes
