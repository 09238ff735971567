# find_package(hlslc) gives hlslc_add_shaders() and the targets hlslc::hlslc (the program), hlslc::library (shared) and
# hlslc::static_library.
cmake_policy(VERSION 3.20)

get_filename_component(_hlslc_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(NOT TARGET hlslc::hlslc)
    add_executable(hlslc::hlslc IMPORTED)
    set_target_properties(hlslc::hlslc PROPERTIES IMPORTED_LOCATION "${_hlslc_prefix}/bin/hlslc")
    add_library(hlslc::library SHARED IMPORTED)
    set_target_properties(hlslc::library PROPERTIES
        IMPORTED_LOCATION "${_hlslc_prefix}/lib/libhlslc.so.0"
        INTERFACE_INCLUDE_DIRECTORIES "${_hlslc_prefix}/include")
    add_library(hlslc::static_library STATIC IMPORTED)
    set_target_properties(hlslc::static_library PROPERTIES
        IMPORTED_LOCATION "${_hlslc_prefix}/lib/libhlslc.a"
        INTERFACE_INCLUDE_DIRECTORIES "${_hlslc_prefix}/include"
        INTERFACE_LINK_LIBRARIES "SPIRV-Tools;stdc++;m")
endif()

# hlslc_add_shaders(TARGET PROFILE ps_6_0 SOURCES a.hlsl... [REFLECT]
#                   [ENTRY_POINT main] [OUTPUT_DIRECTORY folder] [DEFINES A=1...] [INCLUDE_DIRECTORIES folder...] [FLAGS -Os...])
# Makes a.spv, and with REFLECT a.json, in the output folder: spirv/TARGET by default. A module is made again when its
# source, a file that it includes or the compiler changes.
function(hlslc_add_shaders target)
    cmake_parse_arguments(PARSE_ARGV 1 given "REFLECT" "PROFILE;ENTRY_POINT;OUTPUT_DIRECTORY" "SOURCES;DEFINES;INCLUDE_DIRECTORIES;FLAGS")
    if(NOT given_PROFILE OR NOT given_SOURCES OR given_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "Usage: hlslc_add_shaders(TARGET PROFILE ps_6_0 SOURCES a.hlsl...)")
    endif()
    if(NOT given_OUTPUT_DIRECTORY)
        set(given_OUTPUT_DIRECTORY "spirv/${target}")
    endif()
    get_filename_component(output_folder "${given_OUTPUT_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

    list(TRANSFORM given_DEFINES PREPEND -D)
    set(flags -T ${given_PROFILE} ${given_DEFINES} ${given_FLAGS})
    if(given_ENTRY_POINT)
        list(APPEND flags -E ${given_ENTRY_POINT})
    endif()
    foreach(folder IN LISTS given_INCLUDE_DIRECTORIES)
        get_filename_component(folder "${folder}" ABSOLUTE)
        list(APPEND flags -I "${folder}")
    endforeach()

    set(modules)
    foreach(source IN LISTS given_SOURCES)
        get_filename_component(source "${source}" ABSOLUTE)
        get_filename_component(name "${source}" NAME_WLE)
        set(module "${output_folder}/${name}.spv")
        set(reflection)
        if(given_REFLECT)
            set(reflection "${output_folder}/${name}.json")
        endif()
        add_custom_command(
            OUTPUT "${module}" ${reflection}
            COMMAND "${CMAKE_COMMAND}" -E make_directory "${output_folder}"
            COMMAND hlslc::hlslc ${flags} -Fo "${module}" -MF "${module}.d" "${source}"
                    "$<$<BOOL:${reflection}>:--reflect=${reflection}>"
            DEPENDS "${source}" hlslc::hlslc
            DEPFILE "${module}.d"
            COMMENT "Compiling ${name}.spv"
            COMMAND_EXPAND_LISTS VERBATIM)
        list(APPEND modules "${module}")
    endforeach()
    add_custom_target(${target} ALL DEPENDS ${modules})
endfunction()
