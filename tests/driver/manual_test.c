// Keeps the manual true to the program.
#include "tests/support/shell.h"

TestSuite(manual, IN_SCRATCH_FOLDER);

// In the manual, shader.hlsl stands for any pixel shader.
Test(manual, every_hlslc_command_in_a_shell_block_works) {
    must_run("mkdir examples && cp \"$SOURCE_ROOT\"/examples/*.hlsl examples && cp examples/tonemap.hlsl shader.hlsl");
    must_run("sed -n '/^```sh$/,/^```$/{/^hlslc /p}' \"$SOURCE_ROOT\"/README.md \"$SOURCE_ROOT\"/docs/*.md >commands");
    cr_expect(count_occurrences(read_file("commands"), "\n") >= 10);
    must_run("sh -ex commands >printed");
}

Test(manual, every_flag_of_the_help_has_its_place) {
    const char *missing = must_run(
        "hlslc --help | grep -oE '^  -[^ =[]+' | sed 's/^  //; s/-fvk-.-shift/-fvk-b-shift/' | while read -r flag; do\n"
        "    grep -qFe \"$flag\" \"$SOURCE_ROOT\"/docs/command-line.md \"$SOURCE_ROOT\"/docs/batch.md || echo "
        "\"$flag\"\n"
        "done");
    cr_expect_str_eq(missing, "", "not in the manual:\n%s", missing);
}

Test(manual, the_batch_file_of_the_manual_works) {
    write_file("mesh.hlsl", "float4 main() : SV_Position { return 1; }\n");
    write_file("lit.hlsl", "float4 main() : SV_Target { return LIGHTS; }\n");
    write_file("blur.hlsl", "[numthreads(1, 1, 1)] void main() {}\n");
    must_run("sed -n '/^    hlslc-batch/,/^$/p' \"$SOURCE_ROOT\"/docs/batch.md >jobs.txt && mkdir out");
    must_run("grep '^    hlslc --batch' \"$SOURCE_ROOT\"/docs/batch.md | sh -e");
    cr_expect_str_eq(must_run("ls out | wc -l"), "8\n");
}

Test(manual, every_link_between_its_pages_leads_to_one) {
    const char *broken = must_run("cd \"$SOURCE_ROOT\"; for page in README.md docs/*.md; do\n"
                                  "    for link in $(grep -oP '\\]\\(\\K[^)#]+\\.md' $page); do\n"
                                  "        test -f $(dirname $page)/$link || echo $page $link\n"
                                  "    done\n"
                                  "done");
    cr_expect_str_eq(broken, "", "broken links:\n%s", broken);
}
