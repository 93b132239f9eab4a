# Each folder is a back end, with the option REDOWEAVE_BACKEND_NAME. The tests need all of them.
file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(list ${lists})
    cmake_path(GET list PARENT_PATH name)
    string(TOUPPER REDOWEAVE_BACKEND_${name} option)
    option(${option} "Build the ${name} back end" ON)
    set_property(SOURCE Backends.cpp TARGET_DIRECTORY redoweave_engine APPEND
                 PROPERTY COMPILE_DEFINITIONS REDOWEAVE_WITH_${name}=$<IF:$<BOOL:${${option}}>,true,false>)
    if(${option})
        add_subdirectory(${name})
    endif()
endforeach()
