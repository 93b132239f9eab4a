redoweave_tests(app_tests ${CMAKE_CURRENT_SOURCE_DIR} redoweave_demo)
add_dependencies(app_tests redoweave-cli)
# A path compiled in would keep ccache from sharing this test between checkouts.
set_property(TEST LayeringTest APPEND PROPERTY ENVIRONMENT REDOWEAVE_SOURCE=${PROJECT_SOURCE_DIR})
