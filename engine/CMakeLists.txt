# Lets the compiler inline within a file, although the code is position-independent.
string(APPEND CMAKE_CXX_FLAGS_RELEASE " -fno-semantic-interposition")

# One library, which links no Qt. LayeringTest keeps its folders in order.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/engine/(backends|transports)/[^/]+/")
add_library(redoweave_engine STATIC ${sources} transports/local/LocalLink.cpp)
redoweave_strict(redoweave_engine)
redoweave_precompile(redoweave_engine <engine/api/Snapshot.h> <engine/base/Sqlite.h>)
target_link_libraries(redoweave_engine PUBLIC Threads::Threads SQLite::SQLite3 fmt::fmt PkgConfig::xxhash ${CCTZ}
                      nlohmann_json::nlohmann_json PkgConfig::crypto)

# Each folder beside REGISTRY that has a CMakeLists.txt gets the option PREFIX_NAME. The tests need all of them.
function(redoweave_plug_ins registry prefix)
    cmake_path(GET registry PARENT_PATH home)
    file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${home} ${home}/*/CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH name)
        string(TOUPPER ${prefix}_${name} option)
        option(${option} "Build ${home}/${name}" ON)
        set_property(SOURCE ${registry} APPEND
                     PROPERTY COMPILE_DEFINITIONS REDOWEAVE_WITH_${name}=$<IF:$<BOOL:${${option}}>,true,false>)
        if(${option})
            file(GLOB_RECURSE own CONFIGURE_DEPENDS ${home}/${name}/*.cpp)
            target_sources(redoweave_engine PRIVATE ${own})
            add_subdirectory(${home}/${name})
        endif()
    endforeach()
endfunction()

redoweave_plug_ins(backends/Backends.cpp REDOWEAVE_BACKEND)
redoweave_plug_ins(transports/Transports.cpp REDOWEAVE_TRANSPORT)
