#include "engine/features/compare/CompareClient.h"

#include "engine/base/Bytes.h"
#include "engine/model/ValueText.h"

namespace redoweave::comparing {

CompareClient::CompareClient(Consult consult, const Parties& parties, std::function<void(double)> onWait)
    : m_consult(std::move(consult)), m_onWait(std::move(onWait)) {
    for (const Party& party : parties.all) {
        m_commands.push_back({party.capture, randomId()});
    }
}

CompareClient::~CompareClient() {
    for (const command::ConsultCapture& last : m_commands) {
        try {
            if (last.step > 0) {
                m_consult({last.capture, last.job});
            }
        } catch (const std::exception&) {
            continue; // The worker's lease expires in time.
        }
    }
}

std::map<std::size_t, CompareReply> CompareClient::askAny(const std::map<std::size_t, CompareRequest>& requests) {
    for (const auto& [party, request] : requests) {
        command::ConsultCapture& command = m_commands.at(party);
        command = {command.capture, command.job, command.step + 1, hexOf(encoded(request))};
    }
    std::map<std::size_t, CompareReply> answers;
    while (answers.size() < requests.size()) {
        std::uint64_t permille = 1000;
        for (const auto& [party, request] : requests) {
            if (answers.contains(party)) {
                continue;
            }
            command::ConsultCapture& command = m_commands[party];
            CaptureAnswer answer = m_consult(command);
            command.question.clear();
            if (!answer.ready) {
                permille = std::min(permille, answer.size);
                continue;
            }
            std::string bytes = bytesInHex(answer.piece);
            while ((command.offset = bytes.size()) < answer.size) {
                const std::string piece = bytesInHex(m_consult(command).piece);
                piece.empty() ? ByteReader::fail() : void(bytes += piece);
            }
            answers[party] = decodeCompareReply(bytes);
        }
        m_onWait(static_cast<double>(permille) / 1000);
    }
    return answers;
}

} // namespace redoweave::comparing
