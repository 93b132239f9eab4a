#include "engine/messages/Payloads.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Messages.h"
#include "engine/model/ChunkReader.h"
#include "engine/topology/file/TopologyKeys.h"

namespace redoweave {

const char* payloadNameOf(const Lcr& lcr) {
    const auto* message = std::get_if<Message>(&lcr);
    return message != nullptr ? std::array{"json", "text", "bytes", "file"}.at(static_cast<std::size_t>(message->kind))
                              : "lcr";
}

void requirePayload(const Lcr& lcr, const std::string& queue, PayloadType type) {
    const std::string_view found = payloadNameOf(lcr);
    const std::string_view wanted = keys::wordFor(type);
    if (type != PayloadType::Any && found != wanted && (type != PayloadType::Json || found != "text")) {
        throw Error(notices::payloadRefused(queue, wanted, found));
    }
}

void requirePayloads(const Chunk& chunk, const std::string& queue, PayloadType type) {
    if (type == PayloadType::Any) {
        return;
    }
    for (ChunkReader reader(chunk); reader.nextTransaction() != nullptr;) {
        while (const Lcr* lcr = reader.next()) {
            requirePayload(*lcr, queue, type);
        }
    }
}

} // namespace redoweave
