#include "engine/inspect/compare/Hearing.h"

#include "engine/model/ValueText.h"
#include "engine/support/Bytes.h"

namespace redoweave::comparing {

Hearing::Hearing(Consult consult, const Parties& parties, std::function<void(double)> onWait)
    : m_consult(std::move(consult)), m_onWait(std::move(onWait)) {
    for (const Party& party : parties.all) {
        m_commands.push_back({party.capture, randomId()});
    }
}

Hearing::~Hearing() {
    for (const command::ConsultCapture& last : m_commands) {
        try {
            if (last.step > 0) {
                m_consult({last.capture, last.job});
            }
        } catch (const std::exception&) {
            continue; // It ends by itself in time.
        }
    }
}

std::map<std::size_t, Testimony> Hearing::askAny(const std::map<std::size_t, Question>& questions) {
    for (const auto& [party, question] : questions) {
        command::ConsultCapture& command = m_commands.at(party);
        command = {command.capture, command.job, command.step + 1, hexOf(encoded(question))};
    }
    std::map<std::size_t, Testimony> answers;
    while (answers.size() < questions.size()) {
        std::uint64_t permille = 1000;
        for (const auto& [party, question] : questions) {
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
            std::string bytes = bytesInHex(std::move(answer.piece));
            while ((command.offset = bytes.size()) < answer.size) {
                const std::string piece = bytesInHex(m_consult(command).piece);
                piece.empty() ? ByteReader::fail() : void(bytes += piece);
            }
            answers[party] = decodeTestimony(bytes);
        }
        m_onWait(static_cast<double>(permille) / 1000);
    }
    return answers;
}

} // namespace redoweave::comparing
