# Lets the compiler inline within a file, although the code is position-independent.
string(APPEND CMAKE_CXX_FLAGS_RELEASE " -fno-semantic-interposition")

# One library a folder, each linking only what lies below it. None links Qt.
function(redoweave_layer name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
    add_library(redoweave_${name} STATIC ${sources})
    redoweave_strict(redoweave_${name})
    target_link_libraries(redoweave_${name} PUBLIC ${ARGN})
endfunction()

redoweave_layer(support Threads::Threads SQLite::SQLite3 fmt::fmt PkgConfig::xxhash)
redoweave_layer(model redoweave_support)
redoweave_layer(topology redoweave_model ${CCTZ})
redoweave_layer(rules redoweave_topology)
redoweave_layer(queue redoweave_topology)
redoweave_layer(messages redoweave_topology nlohmann_json::nlohmann_json)
redoweave_layer(transport redoweave_queue PkgConfig::nats PkgConfig::zstd)
redoweave_layer(database redoweave_rules PostgreSQL::PostgreSQL nlohmann_json::nlohmann_json)
redoweave_layer(capture redoweave_database redoweave_queue)
redoweave_layer(propagation redoweave_rules redoweave_transport redoweave_messages)
redoweave_layer(apply redoweave_database redoweave_queue redoweave_messages)
redoweave_layer(check redoweave_database redoweave_messages)
redoweave_layer(inspect redoweave_capture redoweave_apply)
redoweave_layer(runtime redoweave_check redoweave_inspect redoweave_capture redoweave_propagation redoweave_apply
                nlohmann_json::nlohmann_json)
