"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "devices",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("preferences", sa.JSON, nullable=False),
        sa.Column("invited", sa.Integer, nullable=False),
        sa.Column("responded", sa.Integer, nullable=False),
        sa.Column("ignored", sa.Integer, nullable=False),
        sa.Column("ignored_in_a_row", sa.Integer, nullable=False),
        sa.Column("location_off_at", sa.Double),
        sa.Column("source", sa.Text),
        sa.Column("record", sa.JSON(none_as_null=True)),
        sa.Column("points", sa.Integer, nullable=False),
        sa.Column("thanked", sa.Integer, nullable=False),
        sa.Column("helped", sa.Integer, nullable=False),
        sa.Column("ban_id", sa.Text),
        sa.Column("banned_at", sa.Double),
        sa.Column("ban_reason", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_devices"),
        sa.UniqueConstraint("ban_id", name="uq_devices_ban_id"),
    )
    op.create_table(
        "events",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_events"),
    )
    op.create_index("ix_events_at", "events", ["at"])
    op.create_table(
        "floods",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("whole_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_floods"),
    )
    op.create_table(
        "join_links",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("uses", sa.Integer, nullable=False),
        sa.Column("most_uses", sa.Integer),
        sa.Column("expires_at", sa.Double),
        sa.PrimaryKeyConstraint("id", name="pk_join_links"),
        sa.UniqueConstraint("digest", name="uq_join_links_digest"),
    )
    op.create_table(
        "label_needs",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("aspects", sa.JSON, nullable=False),
        sa.Column("budget", sa.Integer, nullable=False),
        sa.Column("slope", sa.Double, nullable=False),
        sa.Column("intercept", sa.Double, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_label_needs"),
    )
    op.create_table(
        "place_edits",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("lat", sa.Double, nullable=False),
        sa.Column("lon", sa.Double, nullable=False),
        sa.Column("category", sa.Text, nullable=False),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("building", sa.Text, nullable=False),
        sa.Column("floor", sa.Text, nullable=False),
        sa.Column("extent_m", sa.Double, nullable=False),
        sa.Column("removed", sa.Boolean, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_place_edits"),
    )
    op.create_table(
        "place_records",
        sa.Column("source", sa.BigInteger, autoincrement=False, nullable=False),
        sa.Column("number", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("lat", sa.Double, nullable=False),
        sa.Column("lon", sa.Double, nullable=False),
        sa.Column("category", sa.Text, nullable=False),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("other_names", sa.Text, nullable=False),
        sa.Column("building", sa.Text, nullable=False),
        sa.Column("floor", sa.Text, nullable=False),
        sa.Column("extent_m", sa.Double, nullable=False),
        sa.Column("fame", sa.Double, nullable=False),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("source", "number", name="pk_place_records"),
    )
    op.create_table(
        "place_sources",
        sa.Column("id", sa.BigInteger, autoincrement=False, nullable=False),
        sa.Column("name", sa.Text),
        sa.Column("attribution", sa.Text, nullable=False),
        sa.Column("count", sa.Integer, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("updated_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_place_sources"),
        sa.UniqueConstraint("name", name="uq_place_sources_name"),
    )
    op.create_table(
        "push_keys",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("pem", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_push_keys"),
    )
    op.create_table(
        "questions",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("spot", sa.Text, nullable=False),
        sa.Column("lat", sa.Double, nullable=False),
        sa.Column("lon", sa.Double, nullable=False),
        sa.Column("extent_m", sa.Double, nullable=False),
        sa.Column("place_id", sa.Text),
        sa.Column("place_name", sa.Text),
        sa.Column("building", sa.Text),
        sa.Column("floor", sa.Text),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("choices", sa.JSON, nullable=False),
        sa.Column("fresh_s", sa.Double, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("wanted_at", sa.Double, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
        sa.Column("closed", sa.Boolean, nullable=False),
        sa.Column("hidden", sa.Boolean, nullable=False),
        sa.Column("truth", sa.Integer),
        sa.Column("ungraded", sa.Boolean, nullable=False),
        sa.Column("reach", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("tally", sa.JSON, nullable=False),
        sa.Column("invited", sa.Integer, nullable=False),
        sa.Column("first_answer_at", sa.Double),
        sa.Column("linked", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_questions"),
    )
    op.create_index("ix_questions_closed_spot", "questions", ["closed", "spot"])
    op.create_index("ix_questions_created_at", "questions", ["created_at"])
    op.create_index("ix_questions_expires_at", "questions", ["expires_at"])
    op.create_index("ix_questions_linked_expires_at", "questions", ["linked", "expires_at"])
    op.create_index("ix_questions_ungraded", "questions", ["ungraded"])
    op.create_table(
        "service_keys",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("digest", sa.Text),
        sa.Column("scopes", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_service_keys"),
        sa.UniqueConstraint("digest", name="uq_service_keys_digest"),
        sa.UniqueConstraint("name", name="uq_service_keys_name"),
    )
    op.create_table(
        "spots",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("locked_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_spots"),
    )
    op.create_table(
        "answers",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("device", sa.Text),
        sa.Column("choice", sa.Integer),
        sa.Column("text", sa.Text),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("basis", sa.Text),
        sa.Column("halvings", sa.JSON(none_as_null=True)),
        sa.Column("proven", sa.Boolean, nullable=False),
        sa.Column("cohort", sa.Text),
        sa.Column("by_venue", sa.Boolean, nullable=False),
        sa.Column("score", sa.Double),
        sa.Column("thanks", sa.Integer, nullable=False),
        sa.Column("was_right", sa.Boolean),
        sa.Column("hidden", sa.Boolean, nullable=False),
        sa.Column("lesson", sa.JSON(none_as_null=True)),
        sa.ForeignKeyConstraint(["device"], ["devices.id"], name="fk_answers_device", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["question"], ["questions.id"], name="fk_answers_question", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_answers"),
    )
    op.create_index("ix_answers_device_question", "answers", ["device", "question"], unique=True)
    op.create_index("ix_answers_question_created_at", "answers", ["question", "created_at"])
    op.create_table(
        "archive_entries",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("key", sa.BigInteger, nullable=False),
        sa.Column("source", sa.Text),
        sa.Column("question", sa.Text),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("answers", sa.JSON, nullable=False),
        sa.Column("url", sa.Text),
        sa.Column("place_id", sa.Text),
        sa.Column("place_name", sa.Text),
        sa.Column("at", sa.Double),
        sa.Column("vector", sa.LargeBinary),
        sa.Column("encoder", sa.Text),
        sa.ForeignKeyConstraint(["question"], ["questions.id"], name="fk_archive_entries_question", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_archive_entries"),
        sa.UniqueConstraint("key", name="uq_archive_entries_key"),
    )
    op.create_index("ix_archive_entries_question", "archive_entries", ["question"])
    op.create_index("ix_archive_entries_source", "archive_entries", ["source"])
    op.create_table(
        "archive_filings",
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("topic", sa.Text),
        sa.Column("place_id", sa.Text),
        sa.Column("at", sa.Double),
        sa.Column("choice", sa.Integer),
        sa.Column("lots", sa.Integer),
        sa.ForeignKeyConstraint(["question"], ["questions.id"], name="fk_archive_filings_question", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("question", name="pk_archive_filings"),
    )
    op.create_index("ix_archive_filings_place_id_at", "archive_filings", ["place_id", "at"])
    op.create_index("ix_archive_filings_topic_at", "archive_filings", ["topic", "at"])
    op.create_table(
        "blocks",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("device", sa.Text),
        sa.Column("blocked", sa.Text),
        sa.Column("kind", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["blocked"], ["devices.id"], name="fk_blocks_blocked", ondelete="SET NULL"),
        sa.ForeignKeyConstraint(["device"], ["devices.id"], name="fk_blocks_device", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_blocks"),
    )
    op.create_index("ix_blocks_blocked", "blocks", ["blocked"])
    op.create_index("ix_blocks_device_blocked", "blocks", ["device", "blocked"])
    op.create_table(
        "cases",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("question", sa.Text),
        sa.Column("device", sa.Text),
        sa.Column("linked_until", sa.Double, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("context", sa.Text, nullable=False),
        sa.Column("reports", sa.Integer, nullable=False),
        sa.Column("reasons", sa.JSON, nullable=False),
        sa.Column("hidden", sa.Boolean, nullable=False),
        sa.Column("reviewed", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.ForeignKeyConstraint(["device"], ["devices.id"], name="fk_cases_device", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["question"], ["questions.id"], name="fk_cases_question", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_cases"),
    )
    op.create_index("ix_cases_created_at", "cases", ["created_at"])
    op.create_index("ix_cases_device", "cases", ["device"])
    op.create_index("ix_cases_question", "cases", ["question"])
    op.create_table(
        "check_ins",
        sa.Column("device", sa.Text, nullable=False),
        sa.Column("venue", sa.Text, nullable=False),
        sa.Column("site", sa.JSON, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
        sa.ForeignKeyConstraint(["device"], ["devices.id"], name="fk_check_ins_device", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("device", name="pk_check_ins"),
    )
    op.create_index("ix_check_ins_expires_at", "check_ins", ["expires_at"])
    op.create_index("ix_check_ins_venue", "check_ins", ["venue"])
    op.create_table(
        "followers",
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("device", sa.Text, nullable=False),
        sa.Column("asked", sa.Boolean, nullable=False),
        sa.Column("following", sa.Boolean, nullable=False),
        sa.Column("notify", sa.Boolean, nullable=False),
        sa.Column("wrote", sa.Boolean, nullable=False),
        sa.Column("thanked", sa.JSON, nullable=False),
        sa.Column("judged", sa.Text),
        sa.Column("was_right", sa.Boolean),
        sa.ForeignKeyConstraint(["device"], ["devices.id"], name="fk_followers_device", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["question"], ["questions.id"], name="fk_followers_question", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("question", "device", name="pk_followers"),
    )
    op.create_index("ix_followers_device", "followers", ["device"])
    op.create_table(
        "invitations",
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("device", sa.Text, nullable=False),
        sa.Column("basis", sa.Text),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("promise", sa.Double, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["device"], ["devices.id"], name="fk_invitations_device", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["question"], ["questions.id"], name="fk_invitations_question", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("question", "device", name="pk_invitations"),
    )
    op.create_index("ix_invitations_device_created_at", "invitations", ["device", "created_at"])
    op.create_index("ix_invitations_question_state", "invitations", ["question", "state"])
    op.create_table(
        "notes",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("device", sa.Text),
        sa.Column("place_id", sa.Text, nullable=False),
        sa.Column("place_name", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
        sa.Column("hidden", sa.Boolean, nullable=False),
        sa.ForeignKeyConstraint(["device"], ["devices.id"], name="fk_notes_device", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_notes"),
    )
    op.create_index("ix_notes_device", "notes", ["device"])
    op.create_index("ix_notes_expires_at", "notes", ["expires_at"])
    op.create_table(
        "outbox",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("device", sa.Text),
        sa.Column("news", sa.Text, nullable=False),
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("target", sa.Text, nullable=False),
        sa.Column("lane", sa.Text, nullable=False),
        sa.Column("edition", sa.Integer, nullable=False),
        sa.Column("pending", sa.Boolean, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("due_at", sa.Double, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
        sa.ForeignKeyConstraint(["device"], ["devices.id"], name="fk_outbox_device", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["question"], ["questions.id"], name="fk_outbox_question", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_outbox"),
    )
    op.create_index("ix_outbox_device", "outbox", ["device"])
    op.create_index("ix_outbox_expires_at", "outbox", ["expires_at"])
    op.create_index("ix_outbox_pending_due_at", "outbox", ["pending", "due_at"])
    op.create_index(
        "ix_outbox_question_device_news_target", "outbox", ["question", "device", "news", "target"], unique=True
    )
    op.create_table(
        "push_subscriptions",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("device", sa.Text),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("endpoint", sa.Text, nullable=False),
        sa.Column("p256dh", sa.Text, nullable=False),
        sa.Column("auth", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.ForeignKeyConstraint(["device"], ["devices.id"], name="fk_push_subscriptions_device", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_push_subscriptions"),
    )
    op.create_index("ix_push_subscriptions_device", "push_subscriptions", ["device"])
    op.create_table(
        "replies",
        sa.Column("device", sa.Text, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("request", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("status", sa.Integer),
        sa.Column("body", sa.LargeBinary),
        sa.ForeignKeyConstraint(["device"], ["devices.id"], name="fk_replies_device", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("device", "id", name="pk_replies"),
    )
    op.create_index("ix_replies_created_at", "replies", ["created_at"])
    op.create_table(
        "tokens",
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("device", sa.Text),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("expires_at", sa.Double),
        sa.ForeignKeyConstraint(["device"], ["devices.id"], name="fk_tokens_device", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("digest", name="pk_tokens"),
    )
    op.create_index("ix_tokens_device", "tokens", ["device"])
    op.create_index("ix_tokens_expires_at", "tokens", ["expires_at"])
    op.create_table(
        "usual_places",
        sa.Column("device", sa.Text, nullable=False),
        sa.Column("place_id", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["device"], ["devices.id"], name="fk_usual_places_device", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("device", "place_id", name="pk_usual_places"),
    )
    op.create_index("ix_usual_places_place_id", "usual_places", ["place_id"])
    op.create_table(
        "webhooks",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("secret", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["id"], ["service_keys.id"], name="fk_webhooks_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_webhooks"),
    )
    op.create_table(
        "labels",
        sa.Column("need", sa.Text, nullable=False),
        sa.Column("entry", sa.Text, nullable=False),
        sa.Column("relevant", sa.Boolean, nullable=False),
        sa.Column("use", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["entry"], ["archive_entries.id"], name="fk_labels_entry", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["need"], ["label_needs.id"], name="fk_labels_need", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("need", "entry", name="pk_labels"),
    )
    op.create_index("ix_labels_entry", "labels", ["entry"])
    op.create_table(
        "moderation_log",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("post", sa.Text),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("automatic", sa.Boolean, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.ForeignKeyConstraint(["post"], ["cases.id"], name="fk_moderation_log_post", ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("id", name="pk_moderation_log"),
    )
    op.create_index("ix_moderation_log_created_at", "moderation_log", ["created_at"])
    op.create_index("ix_moderation_log_post", "moderation_log", ["post"])
    op.create_table(
        "reports",
        sa.Column("post", sa.Text, nullable=False),
        sa.Column("device", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.ForeignKeyConstraint(["device"], ["devices.id"], name="fk_reports_device", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["post"], ["cases.id"], name="fk_reports_post", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("post", "device", name="pk_reports"),
    )
    op.create_index("ix_reports_created_at", "reports", ["created_at"])
    op.create_index("ix_reports_device", "reports", ["device"])
