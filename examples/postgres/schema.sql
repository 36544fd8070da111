-- A sample of the tables that activity.sql reads.
CREATE SCHEMA IF NOT EXISTS control;

-- Calls of models and tools.
CREATE TABLE control.agent_run (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tool text,
    args_json jsonb,
    result_json jsonb,
    violations_json jsonb,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- Commands that agents ran.
CREATE TABLE control.agent_run_cli (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    command text,
    request_json jsonb,
    response_json jsonb,
    status text,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- The project's documents.
CREATE TABLE control.doc_registry (
    logical_name text PRIMARY KEY,
    repo_path text,
    share_path text,
    is_ssot boolean,
    updated_at timestamptz NOT NULL DEFAULT now()
);

-- The knowledge base.
CREATE TABLE control.kb_document (
    logical_name text PRIMARY KEY,
    content_hash text,
    subsystem text,
    updated_at timestamptz NOT NULL DEFAULT now()
);
