redoweave_tests(redoweave_ui_tests . redoweave_ui)
add_dependencies(redoweave_ui_tests redoweave)
target_compile_definitions(redoweave_ui_tests PRIVATE
    REDOWEAVE_PROGRAM="$<TARGET_FILE:redoweave>"
    REDOWEAVE_LUPDATE="$<TARGET_FILE:Qt6::lupdate>"
    REDOWEAVE_SOURCE="${PROJECT_SOURCE_DIR}")
