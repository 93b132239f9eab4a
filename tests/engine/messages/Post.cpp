#include "tests/engine/messages/Post.h"

#include "engine/base/Error.h"
#include "engine/messages/EnqueueBatch.h"
#include "engine/topology/file/TopologyFile.h"

namespace redoweave::test {

void extend(Fixture& f, const std::string& sections) {
    const TopologyFile file = parseTopology(formatTopology(f.topology) + "\n" + sections, f.topology.file);
    if (!file.problems.empty()) {
        throw Error(file.problems.front().notice);
    }
    f.topology = file.topology;
}

void wireForMessages(Fixture& f) {
    f.wire("a>hub hub>b", "a", "b");
    f.topology.captures.clear();
    f.topology.applies.clear();
    f.topology.clients.push_back({"reader", "b"});
}

QString enqueue(Fixture& f, const std::string& queue, std::string_view lines, const std::string& tag) {
    const auto input = [&](std::span<char> into) {
        const std::size_t size = lines.copy(into.data(), into.size());
        lines.remove_prefix(size);
        return size;
    };
    try {
        if (const EnqueueBatch batch(f.topology, queue, input, "in"); batch.messages() > 0) {
            f.engine().ask(command::Enqueue{queue, batch.id(), tag});
        }
        return {};
    } catch (const Error& error) {
        return QString::fromStdString(error.notice().element + " " + error.notice().code).trimmed();
    }
}

QStringList dequeue(Fixture& f, const std::string& client) {
    QStringList lines;
    for (MailboxPage mail; !(mail = f.engine().ask(command::Dequeue{client})).lines.empty();) {
        for (const std::string& line : mail.lines) {
            lines << QString::fromStdString(line);
        }
        f.engine().ask(command::Acknowledge{client, mail.receipt});
    }
    return lines;
}

QString delivered(Fixture& f, const std::string& client) {
    const QString start = R"({"payload":)";
    QStringList words = f.settle() == BarrierOutcome::Pending ? QStringList{"unsettled"} : QStringList();
    for (const QString& line : dequeue(f, client)) {
        words << (line.startsWith(start) ? line.sliced(start.size()).chopped(1) : line);
    }
    return words.join(" ");
}

std::string payloads(const QString& words) {
    return (R"({"payload":)" + words.split(' ').join("}\n{\"payload\":") + "}\n").toStdString();
}

std::string insertion(int id) {
    return R"({"lcr":{"table":"t","operation":"insert","new":{"id":)" + std::to_string(id) + "}}}\n";
}

QString holdings(Fixture& f, const std::string& queue) {
    const QueueStatus status = f.snapshot().queues[queue];
    QString text = QString::number(status.messages);
    for (const std::string& subscriber : status.heldBy) {
        text += " " + QString::fromStdString(subscriber);
    }
    return text;
}

} // namespace redoweave::test
