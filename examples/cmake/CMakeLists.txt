cmake_minimum_required(VERSION 3.20)
project(hlslc_example C)

find_package(hlslc 0.1 REQUIRED)

# At build time: spirv/shaders/tinted.spv and tinted.json
hlslc_add_shaders(shaders PROFILE ps_6_0 SOURCES tinted.hlsl REFLECT
                  INCLUDE_DIRECTORIES include DEFINES OPACITY=0.5 FLAGS -Os)

# At run time
find_package(Vulkan REQUIRED)
add_executable(evaluate ../runtime/evaluate.c)
target_link_libraries(evaluate hlslc::static_library Vulkan::Vulkan)

# Both: game.spvpack, which holds shaders/tinted.spv and powers/powers.POWER_3.spv among others, and a program that reads it
hlslc_add_shaders(powers PROFILE cs_6_0 SOURCES ../powers.hlsl PERMUTATIONS POWER=2,3 FLAGS -Os)
hlslc_add_pack(game FROM shaders powers MAX_SIZE 4000)
add_executable(run_packed ../runtime/run_packed.c)
target_link_libraries(run_packed hlslc::pack_reader Vulkan::Vulkan)
