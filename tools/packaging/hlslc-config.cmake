# find_package(hlslc) gives hlslc_add_shaders(), hlslc_add_pack() and the targets hlslc::hlslc (the program), hlslc::library
# (shared), hlslc::static_library (on Linux) and hlslc::pack_reader.
cmake_policy(VERSION 3.20)

# With a merged /usr, this file may be found through the link /lib, and there is no /include.
get_filename_component(_hlslc_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_hlslc_prefix "${_hlslc_prefix}/../../.." ABSOLUTE)
if(NOT TARGET hlslc::hlslc)
    add_executable(hlslc::hlslc IMPORTED)
    add_library(hlslc::library SHARED IMPORTED)
    set_target_properties(hlslc::hlslc PROPERTIES IMPORTED_LOCATION "${_hlslc_prefix}/bin/hlslc")
    set_target_properties(hlslc::library PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_hlslc_prefix}/include")
    # By what the package holds, since the project may be built for another system.
    if(EXISTS "${_hlslc_prefix}/bin/hlslc.exe")
        set_target_properties(hlslc::hlslc PROPERTIES IMPORTED_LOCATION "${_hlslc_prefix}/bin/hlslc.exe")
        set_target_properties(hlslc::library PROPERTIES
            IMPORTED_LOCATION "${_hlslc_prefix}/bin/hlslc.dll"
            IMPORTED_IMPLIB "${_hlslc_prefix}/lib/hlslc.lib")
    elseif(EXISTS "${_hlslc_prefix}/lib/libhlslc.dylib")
        set_target_properties(hlslc::library PROPERTIES IMPORTED_LOCATION "${_hlslc_prefix}/lib/libhlslc.dylib")
    else()
        set_target_properties(hlslc::library PROPERTIES IMPORTED_LOCATION "${_hlslc_prefix}/lib/libhlslc.so.0")
        add_library(hlslc::static_library STATIC IMPORTED)
        set_target_properties(hlslc::static_library PROPERTIES
            IMPORTED_LOCATION "${_hlslc_prefix}/lib/libhlslc.a"
            INTERFACE_INCLUDE_DIRECTORIES "${_hlslc_prefix}/include"
            INTERFACE_LINK_LIBRARIES "SPIRV-Tools;stdc++;m")
    endif()
    # As sources, so that it is built for whatever the game is built for.
    file(GLOB _hlslc_reader "${_hlslc_prefix}/share/hlslc/pack-reader/*.c")
    add_library(hlslc::pack_reader INTERFACE IMPORTED)
    set_target_properties(hlslc::pack_reader PROPERTIES
        INTERFACE_SOURCES "${_hlslc_reader}"
        INTERFACE_COMPILE_FEATURES c_std_11
        INTERFACE_INCLUDE_DIRECTORIES "${_hlslc_prefix}/include")
endif()

# For each of the sources, the name of its modules: that of its file, with its folder where another source shares it.
function(_hlslc_name_sources sources result)
    foreach(source IN LISTS sources)
        get_filename_component(name "${source}" NAME_WLE)
        string(HEX "${name}" key)
        list(APPEND _hlslc_namesakes_${key} "${source}")
    endforeach()
    set(names)
    foreach(source IN LISTS sources)
        get_filename_component(name "${source}" NAME_WLE)
        string(HEX "${name}" key)
        set(others ${_hlslc_namesakes_${key}})
        list(REMOVE_ITEM others "${source}")
        if(others)
            file(RELATIVE_PATH name "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
            cmake_path(REMOVE_EXTENSION name LAST_ONLY)
            string(REPLACE "../" "__/" name "${name}") # stays inside the output folder
        endif()
        list(APPEND names "${name}")
    endforeach()
    set(${result} "${names}" PARENT_SCOPE)
endfunction()

# A generator expression may stand for several operands, or for none, and a flag alone would swallow the next.
function(_hlslc_prefix_each flag operands result)
    set(flags "")
    foreach(operand IN LISTS operands)
        if(operand MATCHES "^[$]<")
            list(APPEND flags "$<$<BOOL:${operand}>:${flag}$<JOIN:${operand},$<SEMICOLON>${flag}>>")
        elseif(NOT operand STREQUAL "")
            list(APPEND flags "${flag}${operand}")
        endif()
    endforeach()
    set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Adds the command for a module to the caller's `modules`, once for each choice of values from `macros`.
function(_hlslc_add_permutations source name flags macros)
    if(NOT macros STREQUAL "")
        list(POP_FRONT macros macro)
        if(NOT macro MATCHES "^([A-Za-z_][A-Za-z0-9_]*)=([^,]+(,[^,]+)*)$")
            message(FATAL_ERROR "hlslc_add_shaders: PERMUTATIONS takes NAME=A,B, not '${macro}'")
        endif()
        set(macro "${CMAKE_MATCH_1}")
        string(REPLACE "," ";" values "${CMAKE_MATCH_2}")
        foreach(value IN LISTS values)
            set(chosen ${flags})
            if(NOT value STREQUAL "-")
                list(APPEND chosen "-D${macro}=${value}")
            endif()
            _hlslc_add_permutations("${source}" "${name}.${macro}_${value}" "${chosen}" "${macros}")
        endforeach()
        set(modules "${modules}" PARENT_SCOPE)
        return()
    endif()

    set(module "${output_folder}/${name}.spv")
    if(module IN_LIST modules)
        message(FATAL_ERROR "hlslc_add_shaders: two modules would be written to ${module}")
    endif()
    set(reflection)
    if(given_REFLECT)
        set(reflection "${output_folder}/${name}.json")
    endif()
    get_filename_component(folder "${module}" DIRECTORY)
    add_custom_command(
        OUTPUT "${module}" ${reflection}
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
        COMMAND hlslc::hlslc ${flags} -Fo "${module}" -MF "${module}.d" "${source}"
                "$<$<BOOL:${reflection}>:--reflect=${reflection}>"
        DEPENDS "${source}" hlslc::hlslc
        DEPFILE "${module}.d"
        COMMENT "Compiling ${name}.spv"
        COMMAND_EXPAND_LISTS VERBATIM)
    set(modules ${modules} "${module}" PARENT_SCOPE)
endfunction()

# hlslc_add_shaders(TARGET [PROFILE ps_6_0 [ENTRY_POINT main] SOURCES a.hlsl...] [SHADERS b.hlsl vs_6_0 place...]
#                   [PERMUTATIONS FOG=-,1...] [REFLECT] [OUTPUT_DIRECTORY folder]
#                   [DEFINES A=1...] [INCLUDE_DIRECTORIES folder...] [FLAGS -Os...])
# Makes a.spv and b.place.spv, and with REFLECT a .json file for each, in the output folder: spirv/TARGET by default. A
# module is made again when its source, a file that it includes or the compiler changes.
function(hlslc_add_shaders target)
    cmake_parse_arguments(PARSE_ARGV 1 given "REFLECT" "PROFILE;ENTRY_POINT;OUTPUT_DIRECTORY"
                          "SOURCES;SHADERS;PERMUTATIONS;DEFINES;INCLUDE_DIRECTORIES;FLAGS")
    list(LENGTH given_SHADERS count)
    math(EXPR surplus "${count} % 3")
    if((given_SOURCES AND NOT given_PROFILE) OR NOT (given_SOURCES OR given_SHADERS) OR surplus OR given_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "Usage: hlslc_add_shaders(TARGET PROFILE ps_6_0 SOURCES a.hlsl...), or "
                            "hlslc_add_shaders(TARGET SHADERS a.hlsl ps_6_0 main...)")
    endif()
    if(NOT given_OUTPUT_DIRECTORY)
        set(given_OUTPUT_DIRECTORY "spirv/${target}")
    endif()
    get_filename_component(output_folder "${given_OUTPUT_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

    _hlslc_prefix_each(-D "${given_DEFINES}" defines)
    set(folders "")
    foreach(folder IN LISTS given_INCLUDE_DIRECTORIES)
        if(NOT folder MATCHES "^[$]<")
            get_filename_component(folder "${folder}" ABSOLUTE)
        endif()
        list(APPEND folders "${folder}")
    endforeach()
    _hlslc_prefix_each(-I "${folders}" folders)
    set(flags ${defines} ${given_FLAGS} ${folders})

    # The lists of profiles and entry points end where the SOURCES start.
    set(sources)
    set(profiles)
    set(entry_points)
    while(given_SHADERS)
        list(POP_FRONT given_SHADERS source profile entry_point)
        list(APPEND sources "${source}")
        list(APPEND profiles "${profile}")
        list(APPEND entry_points "${entry_point}")
    endwhile()
    set(paths)
    foreach(source IN LISTS sources given_SOURCES)
        get_filename_component(path "${source}" ABSOLUTE)
        list(APPEND paths "${path}")
    endforeach()
    _hlslc_name_sources("${paths}" names)

    set(modules)
    foreach(path name profile entry_point IN ZIP_LISTS paths names profiles entry_points)
        if(profile)
            string(APPEND name ".${entry_point}")
        else()
            set(profile ${given_PROFILE})
            set(entry_point ${given_ENTRY_POINT})
        endif()
        set(own_flags -T ${profile} ${flags})
        if(entry_point)
            list(APPEND own_flags -E ${entry_point})
        endif()
        _hlslc_add_permutations("${path}" "${name}" "${own_flags}" "${given_PERMUTATIONS}")
    endforeach()
    add_custom_target(${target} ALL DEPENDS ${modules})
    set(files ${modules})
    if(given_REFLECT)
        list(TRANSFORM modules REPLACE "[.]spv$" ".json")
        list(APPEND files ${modules})
    endif()
    set_target_properties(${target} PROPERTIES HLSLC_FILES "${files}")
endfunction()

# hlslc_add_pack(TARGET FROM shaders... [OUTPUT file] [ROOT folder] [MAX_SIZE bytes])
# Makes TARGET.spvpack of all that those targets of hlslc_add_shaders make. Each file is named from ROOT on, which by
# default is the folder spirv where its target is built: shaders/a.spv.
function(hlslc_add_pack target)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "OUTPUT;ROOT;MAX_SIZE" "FROM")
    if(NOT given_FROM OR given_UNPARSED_ARGUMENTS OR given_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "Usage: hlslc_add_pack(TARGET FROM shaders...)")
    endif()
    if(NOT given_OUTPUT)
        set(given_OUTPUT "${target}.spvpack")
    endif()
    get_filename_component(pack "${given_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    get_filename_component(folder "${pack}" DIRECTORY)
    list(TRANSFORM given_MAX_SIZE PREPEND --max-size=)

    set(files)
    set(roots)
    foreach(shaders IN LISTS given_FROM)
        get_target_property(own_files ${shaders} HLSLC_FILES)
        if(NOT own_files)
            message(FATAL_ERROR "hlslc_add_pack: ${shaders} is no target of hlslc_add_shaders")
        endif()
        list(APPEND files ${own_files})
        if(given_ROOT)
            get_filename_component(root "${given_ROOT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
        else()
            get_target_property(root ${shaders} BINARY_DIR)
            string(APPEND root /spirv)
        endif()
        list(APPEND roots "--pack-root=${root}")
    endforeach()
    list(REMOVE_DUPLICATES roots)
    # A game has more modules than a command line can hold. The file is written only when it changes.
    set(listing "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.modules")
    list(JOIN files "\"\n\"" lines)
    file(CONFIGURE OUTPUT "${listing}" CONTENT "\"@lines@\"\n" @ONLY)
    add_custom_command(
        OUTPUT "${pack}"
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
        COMMAND hlslc::hlslc "--pack=${pack}" ${roots} ${given_MAX_SIZE} "@${listing}"
        DEPENDS ${files} "${listing}" hlslc::hlslc
        COMMENT "Packing ${given_OUTPUT}"
        VERBATIM)
    add_custom_target(${target} ALL DEPENDS "${pack}")
    add_dependencies(${target} ${given_FROM})
endfunction()
