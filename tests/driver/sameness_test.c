// One source gives one module: however its files were saved, and wherever and by whatever it is compiled.
#define _POSIX_C_SOURCE 200809L
#include <locale.h>
#include <stdlib.h>

#include "tests/support/shell.h"

static void write_sources(void) {
    enter_scratch_folder();
    write_file("lib/a.h", "#pragma once\n#define SCALE(x) \\\n    ((x) * 0.25)\n// REMARK\n"
                          "struct V { float4 position : SV_Position; float2 uv : TEXCOORD0; };\n");
    write_file("a.hlsl", "#include \"lib/a.h\"\n#if 1\n/* REMARK */ float4 main(V v) : SV_Target0 {\n"
                         "    return SCALE(v.uv.xyxy + v.position + __LINE__);\n}\n#endif\n");
    must_run("hlslc -T ps_6_0 -Os a.hlsl -Fo ../plain.spv && cp -r . ../plain");
}

TestSuite(sameness, .init = write_sources, .fini = leave_scratch_folder);

#define EDIT(script) "LC_ALL=C sed -i '" script "' a.hlsl lib/a.h"
#define CONVERT(encoding) "iconv -t " encoding " ../plain/lib/a.h >lib/a.h"

static ShellResult compile_after(const char *change) {
    must_run("rm -rf ./* && cp -r ../plain/* . && %s", change);
    return run_shell("hlslc -T ps_6_0 -Os a.hlsl -Fo a.spv && cmp a.spv ../plain.spv");
}

Test(sameness, however_the_files_were_saved) {
    static const char *const changes[] = {
        EDIT("1s/^/\\xEF\\xBB\\xBF/"),
        EDIT("s/$/\\r/"),
        EDIT("s/\\\\$/\\\\ \\t\\r/"),
        EDIT("s/$/\\r\\r/"),
        "for file in a.hlsl lib/a.h; do tr '\\n' '\\r' <../plain/$file >$file; done",
        EDIT("/^..  *REMARK/{N;s/\\n/\\r/}"),
        CONVERT("UTF-16"),
        "{ printf '\\376\\377'; sed 's/$/\\r/' ../plain/a.hlsl | iconv -t UTF-16BE; } >a.hlsl",
        "mv lib/a.h lib/A.H && mv lib Lib && mkdir lib LIB LIB/a.h && ln -s Lib liB",
        "truncate -s -1 a.hlsl lib/a.h",
        "printf '\\032' >>a.hlsl",
        EDIT("s/REMARK/caf\\xE9 \\xA0\\xFF/"),
        EDIT("s/REMARK/\\x83\\x5C\\x81\\x5B\\x83\\x58/"), // Shift-JIS, with the byte of a backslash inside
        EDIT("s/REMARK/\\x8B\\x40\\x94\\x5C/"),           // and at the end of a line
        EDIT("s|lib/a.h|.\\\\lib\\\\..\\\\lib\\\\\\\\a.h|"),
        EDIT("s|lib/a.h|my libé/a ü.h|") " && mv lib/a.h 'lib/a ü.h' && mv lib 'my libé'",
        EDIT("s/SV_Target/sv_TARGET/; s/SV_Position/sV_POSITION/; s/TEXCOORD/TexCoord/"),
    };
    for (size_t i = 0; i < sizeof changes / sizeof changes[0]; i++) {
        ShellResult result = compile_after(changes[i]);
        cr_expect(result.status == 0 && result.errors[0] == '\0', "%s\n%s%s", changes[i], result.output, result.errors);
    }
}

Test(sameness, or_the_refusal_names_its_cause) {
    expect_text(compile_after(CONVERT("UTF-32")).errors, "a.h:1:1: error", "UTF-32");
    expect_text(compile_after(CONVERT("UTF-16BE")).errors, "a.h:1:1: error", "no byte order mark");
    expect_text(compile_after(EDIT("s/return /return\\xC2\\xA0/")).errors, "non-breaking space");
    expect_text(compile_after(EDIT("s/define /define\\xA0/")).errors, "non-breaking space");
    expect_text(compile_after(EDIT("s/include /include\\xC2\\xA0/")).errors, "non-breaking space");
    expect_text(compile_after(EDIT("s|\"lib/a.h\"|“lib/a.h”|")).errors, "typographic quotation mark");
    expect_text(compile_after("cp -r lib LIB && mv lib Lib").errors, "only in letter case: 'LIB/a.h', 'Lib/a.h'");
    // After a whole character, a backslash still continues the comment.
    expect_text(compile_after(EDIT("s/REMARK/é\\\\/")).errors, "undeclared type 'V'");
}

Test(sameness, from_any_folder_and_environment) {
    must_run("cd lib && env -i \"$HLSLC\" -T ps_6_0 -Os ../a.hlsl -Fo - | cmp - ../../plain.spv");
    must_run(
        "here=$PWD && cd / && MALLOC_PERTURB_=165 hlslc -T ps_6_0 -Os $here/a.hlsl -Fo - | cmp - $here/../plain.spv");
}

// Turkish writes a decimal comma, and its lower case of I is not i.
Test(sameness, under_the_locale_of_a_host) {
    const char *flags = "-T ps_6_0 --dump-ast --dump-ir -Fc - --reflect=-";
    const char *source = "[[vk::constant_id(0)]] const float gain = 1.5;\n"
                         "float main(int i : INDEX, float4 p : SV_POSITION) : SV_TARGET {\n"
                         "    return (i + 1) * p.x * gain * 1.25e-30 + 0.1234567890123456789012 + 0x1.8p1;\n}";
    hlslc_result *plain = must_compile(flags, source);
    setenv("LOCPATH", must_run("localedef -i tr_TR -f ISO-8859-9 ./host && printf %%s \"$PWD\""), true);
    cr_assert(setlocale(LC_ALL, "host") != NULL);
    hlslc_result *turkish = must_compile(flags, source);
    for (hlslc_text text = HLSLC_TEXT_DIAGNOSTICS; text <= HLSLC_TEXT_REFLECTION; text++)
        cr_expect_str_eq(hlslc_result_text(turkish, text), hlslc_result_text(plain, text));
    hlslc_result_free(plain);
    hlslc_result_free(turkish);
}
