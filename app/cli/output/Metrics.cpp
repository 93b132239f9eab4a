#include "app/cli/output/Metrics.h"

#include <fmt/core.h>

namespace redoweave::cli {
namespace {

std::string label(const char* name, const std::string& value) {
    std::string text = std::string(name) + "=\"";
    for (const char c : value) {
        text += c == '\n' ? "\\n" : c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
    }
    return text + '"';
}

/// Builds Prometheus's text format, in which the samples of one metric must stand together.
class Exposition {
public:
    void add(const std::string& name, const std::string& labels, auto value) {
        std::string& lines = m_families[name];
        if (lines.empty()) {
            lines = fmt::format("# TYPE redoweave_{} {}\n", name, name.ends_with("_total") ? "counter" : "gauge");
        }
        lines += fmt::format("redoweave_{}{{{}}} {}\n", name, labels, +value);
    }

    /// Returns the element's labels.
    std::string addElement(const char* kind, const std::string& name, const auto& status) {
        std::string labels = label("kind", kind) + "," + label("element", name);
        for (int state = 0; state <= static_cast<int>(State::Stopped); ++state) {
            add("state", labels + "," + label("state", nameOf(static_cast<State>(state))),
                status.condition.state == static_cast<State>(state));
        }
        add("messages_total", labels, status.messages);
        if constexpr (requires { status.backlog; }) {
            add("backlog_messages", labels, status.backlog.messages);
            add("backlog_bytes", labels, status.backlog.bytes);
            add("lag_seconds", labels, status.backlog.lagSeconds);
        }
        if constexpr (requires { status.errors; }) {
            add("errors", labels, status.errors);
        }
        return labels;
    }

    void addVerification(const std::string& labels, const Verification& verification) {
        using Result = Verification::Result;
        for (int result = 0; result <= static_cast<int>(Result::Differs); ++result) {
            add("verification_result", labels + "," + label("result", nameOf(static_cast<Result>(result))),
                verification.result == static_cast<Result>(result));
        }
        if (verification.ended) {
            add("verified_timestamp_seconds", labels, seconds(verification.ended->time_since_epoch()));
        }
        add("verified_rows", labels, verification.counts.rows);
        add("verified_missing_rows", labels, verification.counts.missing);
        add("verified_different_rows", labels, verification.counts.different);
        add("verified_extra_rows", labels, verification.counts.extra);
        add("verified_in_flight_rows", labels, verification.counts.unsettled);
        add("verification_omissions", labels, verification.omissions.size());
    }

    [[nodiscard]] std::string text() const {
        std::string all;
        for (const auto& [name, lines] : m_families) {
            all += lines;
        }
        return all;
    }

private:
    std::map<std::string, std::string> m_families;
};

} // namespace

std::string metricsOf(const Snapshot& snapshot) {
    Exposition out;
    for (const auto& [name, capture] : snapshot.captures) {
        const std::string labels = out.addElement("capture", name, capture);
        out.add("transactions_total", labels, capture.transactions);
        if (capture.heldLogBytes) {
            out.add("held_log_bytes", labels, *capture.heldLogBytes);
        }
    }
    for (const auto& [name, propagation] : snapshot.propagations) {
        out.addElement("propagation", name, propagation);
    }
    for (const auto& [name, client] : snapshot.clients) {
        out.addElement("client", name, client);
    }
    for (const auto& [name, apply] : snapshot.applies) {
        const std::string labels = out.addElement("apply", name, apply);
        if (apply.verification) {
            out.addVerification(labels, *apply.verification);
        }
        for (const auto& [node, origin] : apply.origins) {
            if (origin.stalenessSeconds) {
                out.add("staleness_seconds", labels + "," + label("origin", node), *origin.stalenessSeconds);
            }
        }
    }
    for (const auto& [name, queue] : snapshot.queues) {
        out.add("queue_messages", label("queue", name), queue.messages);
        out.add("queue_bytes", label("queue", name), queue.bytes);
        out.add("queue_max_bytes", label("queue", name), queue.maxSize);
    }
    for (const auto& [name, site] : snapshot.sites) {
        out.add("site_reachable", label("site", name), site.reachable);
    }
    out.add("alerts", "", snapshot.alerts.size());
    return out.text();
}

} // namespace redoweave::cli
