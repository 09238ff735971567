// threads MANIFEST: a C++ user of the installed library. Several threads compile each shader of the manifest, whole and
// cut short, and must get what one thread gets alone. Linked with -fsanitize=leak, it also fails if anything leaks.
#include <fstream>
#include <future>
#include <hlslc.h>
#include <iostream>
#include <iterator>
#include <memory>
#include <sstream>
#include <vector>

namespace {

struct Shader {
    std::string path, source;
    std::vector<std::string> flags{"-Os", "--reflect=-", "-Fc", "-"};
};

std::vector<Shader> read_manifest(const char *path) {
    std::vector<Shader> shaders;
    std::ifstream manifest(path);
    for (std::string line; std::getline(manifest, line);) {
        if (line[0] == '#')
            continue;
        Shader &shader = shaders.emplace_back();
        std::istringstream words(line);
        for (std::string word; words >> word;)
            (word.find(".hlsl") != word.npos ? shader.path : shader.flags.emplace_back()) = word;
        std::ifstream file(shader.path);
        shader.source.assign(std::istreambuf_iterator<char>(file), {});
    }
    return shaders;
}

// The status as a digit, then all that the result holds.
std::string compile(const Shader &shader, size_t size) {
    std::vector<const char *> flags;
    for (const std::string &flag : shader.flags)
        flags.push_back(flag.c_str());
    std::unique_ptr<hlslc_result, decltype(&hlslc_result_free)> result(
        hlslc_compile(shader.path.c_str(), shader.source.data(), size, flags.data(), flags.size(), nullptr),
        hlslc_result_free);
    std::string outcome = std::to_string(hlslc_result_status(result.get()));
    for (hlslc_text text : {HLSLC_TEXT_DIAGNOSTICS, HLSLC_TEXT_DISASSEMBLY, HLSLC_TEXT_REFLECTION})
        outcome += hlslc_result_text(result.get(), text);
    return outcome;
}

std::vector<std::string> compile_all(const std::vector<Shader> &shaders) {
    std::vector<std::string> outcomes;
    for (const Shader &shader : shaders) {
        outcomes.push_back(compile(shader, shader.source.size()));
        outcomes.push_back(compile(shader, shader.source.size() - 3));
    }
    return outcomes;
}

} // namespace

int main(int, char **arguments) {
    const std::vector<Shader> shaders = read_manifest(arguments[1]);
    std::vector<std::future<std::vector<std::string>>> threads(8);
    for (auto &thread : threads)
        thread = std::async(std::launch::async, compile_all, std::cref(shaders));
    const std::vector<std::string> alone = compile_all(shaders);
    size_t differing = 0, statuses[3] = {};
    for (auto &thread : threads)
        differing += thread.get() != alone;
    for (const std::string &outcome : alone)
        statuses[outcome[0] - '0']++;
    std::cout << statuses[HLSLC_SUCCESS] << " compiled, " << statuses[HLSLC_FAILURE] << " refused, " << differing
              << " threads differ\n";
}
