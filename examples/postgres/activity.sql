-- Prints agent runs as activity records, one JSON object to a line:
--
--   psql -Atf examples/postgres/activity.sql | handoff generate --activity -
--
-- `generate --hours` chooses the window. The bound at the end only keeps the query quick, so
-- raise it if you ask for more than 90 days.
WITH activity (time, tool, status, task, detail, violations) AS (
    SELECT created_at, tool,
        CASE WHEN nullif(result_json::jsonb -> 'error', 'null') IS NOT NULL OR result_json::jsonb ->> 'ok' = 'false'
            THEN 'error' ELSE coalesce(result_json::jsonb ->> 'status', 'ok') END,
        args_json::jsonb ->> 'task_id',
        coalesce(result_json::jsonb ->> 'error', result_json::jsonb ->> 'summary', result_json::text, args_json::text),
        violations_json::jsonb
    FROM control.agent_run
    UNION ALL
    SELECT created_at, command, status, request_json::jsonb ->> 'task_id',
        coalesce(response_json::jsonb ->> 'error', response_json::jsonb ->> 'summary', response_json::text, request_json::text),
        NULL
    FROM control.agent_run_cli
    UNION ALL
    SELECT updated_at, 'doc_registry', 'updated', NULL,
        concat_ws(', ', logical_name, repo_path, 'shared as ' || share_path, CASE WHEN is_ssot THEN 'source of truth' END),
        NULL
    FROM control.doc_registry
    UNION ALL
    SELECT updated_at, 'kb_document', 'updated', NULL, concat_ws(', ', logical_name, subsystem, content_hash), NULL
    FROM control.kb_document
)
-- jsonb escapes quotes and line breaks, so each record stays on its line.
SELECT to_jsonb(activity) FROM activity WHERE time > now() - interval '90 days' ORDER BY time;
