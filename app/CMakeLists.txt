file(GLOB demo CONFIGURE_DEPENDS demo/*.cpp)
add_library(redoweave_demo STATIC ${demo})
redoweave_strict(redoweave_demo)
target_link_libraries(redoweave_demo PUBLIC redoweave_engine)

add_subdirectory(cli)
if(REDOWEAVE_WINDOW)
    add_subdirectory(window)
endif()
