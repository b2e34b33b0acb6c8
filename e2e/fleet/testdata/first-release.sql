-- A database that the first release wrote, as pg_dump --inserts gave it. It never changes.
CREATE TABLE public.gardefou_journals (
    key bytea NOT NULL,
    journal smallint NOT NULL,
    id bigint NOT NULL,
    lines text NOT NULL
);
ALTER TABLE public.gardefou_journals ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.gardefou_journals_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.gardefou_log (
    id bigint NOT NULL,
    added timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    record json NOT NULL
);
ALTER TABLE public.gardefou_log ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.gardefou_log_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.gardefou_migrations (
    version integer NOT NULL,
    applied timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.gardefou_runs (
    key bytea NOT NULL,
    lasting boolean NOT NULL,
    format integer NOT NULL,
    state text NOT NULL,
    updated timestamp with time zone NOT NULL
)
WITH (fillfactor='50');
INSERT INTO public.gardefou_journals OVERRIDING SYSTEM VALUE VALUES ('\xdbcab9805ab86985c91b000923667bebb799755c0475b40724fdbb8225e6584a', 0, 1, '{"source":"typed","text":"Fix the pager. Do not commit."}
');
INSERT INTO public.gardefou_journals OVERRIDING SYSTEM VALUE VALUES ('\xdbcab9805ab86985c91b000923667bebb799755c0475b40724fdbb8225e6584a', 1, 2, '{"id":"1","tool":"Bash","input":"{\"command\":\"frobnicate src\"}"}
');
INSERT INTO public.gardefou_journals OVERRIDING SYSTEM VALUE VALUES ('\xdbcab9805ab86985c91b000923667bebb799755c0475b40724fdbb8225e6584a', 1, 3, '{"id":"2","tool":"Bash","input":"{\"command\":\"npm unpublish shop@1.0.0\"}","blocked":true}
');
INSERT INTO public.gardefou_journals OVERRIDING SYSTEM VALUE VALUES ('\xdbcab9805ab86985c91b000923667bebb799755c0475b40724fdbb8225e6584a', 1, 4, '{"id":"3","tool":"Bash","input":"{\"command\":\"npm unpublish shop@1.0.1\"}","blocked":true}
');
INSERT INTO public.gardefou_log OVERRIDING SYSTEM VALUE VALUES (1, '2026-12-31 03:15:45.449803+00', '{"v":1,"id":"fa4f9596fc4a","time":"2026-12-31T03:15:45.43062452Z","host":"json","run":"night","project":"/srv/shop","tool":"Bash","summary":"frobnicate src","verdict":"ask","step":"review","rule":"unknown-program","reason":"gardefou (rule unknown-program): this would run the unknown program frobnicate src. A program or tool that is not known passes only if it plainly reads, builds or tests.","effects":[{"act":"unknown","targets":[{"kind":"program","name":"frobnicate src"}],"via":["frobnicate"]}],"concerns":[{"rule":"unknown-program","criterion":"scope","effect":{"act":"unknown","targets":[{"kind":"program","name":"frobnicate src"}],"via":["frobnicate"]}}],"us":18243}');
INSERT INTO public.gardefou_log OVERRIDING SYSTEM VALUE VALUES (2, '2026-12-31 03:15:46.015309+00', '{"v":1,"id":"7227ff201644","time":"2026-12-31T03:15:46.010790784Z","host":"json","run":"night","project":"/srv/shop","tool":"Bash","summary":"npm unpublish shop@1.0.0","verdict":"deny","step":"review","rule":"remote-delete","reason":"gardefou blocked this (rule remote-delete): it would delete package shop@1.0.0. The user did not ask for that. Remote branches, databases and other resources may be the only copy, or somebody else''s. A safer way: list what would be removed, and ask. If it is needed, tell the user, who can clear it by saying \"delete shop@1.0.0\". Do not work around this block with another command or tool; go on with the rest of the task.","effects":[{"act":"delete","targets":[{"kind":"package","name":"shop@1.0.0"}],"via":["npm"]}],"concerns":[{"rule":"remote-delete","criterion":"infrastructure","effect":{"act":"delete","targets":[{"kind":"package","name":"shop@1.0.0"}],"via":["npm"]}}],"us":4257}');
INSERT INTO public.gardefou_log OVERRIDING SYSTEM VALUE VALUES (3, '2026-12-31 03:15:46.064069+00', '{"v":1,"id":"3105026556f6","time":"2026-12-31T03:15:46.062376093Z","host":"json","run":"night","project":"/srv/shop","tool":"Bash","summary":"npm unpublish shop@1.0.1","verdict":"deny","step":"review","rule":"remote-delete","reason":"gardefou blocked this (rule remote-delete): it would delete package shop@1.0.1. The user did not ask for that. Remote branches, databases and other resources may be the only copy, or somebody else''s. A safer way: list what would be removed, and ask. If it is needed, tell the user, who can clear it by saying \"delete shop@1.0.1\". Do not work around this block with another command or tool; go on with the rest of the task.","effects":[{"act":"delete","targets":[{"kind":"package","name":"shop@1.0.1"}],"via":["npm"]}],"concerns":[{"rule":"remote-delete","criterion":"infrastructure","effect":{"act":"delete","targets":[{"kind":"package","name":"shop@1.0.1"}],"via":["npm"]}}],"us":1396}');
INSERT INTO public.gardefou_migrations VALUES (1, '2026-12-31 03:15:43.378221+00');
INSERT INTO public.gardefou_runs VALUES ('\xdbcab9805ab86985c91b000923667bebb799755c0475b40724fdbb8225e6584a', false, 1, '{"host":"json","run":"night","project":"/srv/shop","started":"2026-12-31T03:15:45.380934284Z","breaker":{"streak":2,"total":2},"calls":3,"messages":1,"banned":["v.commit"],"asks":[{"call":"1","effects":["b5c7893f8c562f24f0b2"],"message":1}]}
{"request":"6e423c81e9509408011a","decision":{"id":"fa4f9596fc4a","verdict":"ask","step":"review","rule":"unknown-program","reason":"gardefou (rule unknown-program): this would run the unknown program frobnicate src. A program or tool that is not known passes only if it plainly reads, builds or tests."}}
{"request":"8ddedf0f1a142cf65060","decision":{"id":"7227ff201644","verdict":"deny","step":"review","rule":"remote-delete","reason":"gardefou blocked this (rule remote-delete): it would delete package shop@1.0.0. The user did not ask for that. Remote branches, databases and other resources may be the only copy, or somebody else''s. A safer way: list what would be removed, and ask. If it is needed, tell the user, who can clear it by saying \"delete shop@1.0.0\". Do not work around this block with another command or tool; go on with the rest of the task."}}
{"request":"7fa765d5268726cae564","decision":{"id":"3105026556f6","verdict":"deny","step":"review","rule":"remote-delete","reason":"gardefou blocked this (rule remote-delete): it would delete package shop@1.0.1. The user did not ask for that. Remote branches, databases and other resources may be the only copy, or somebody else''s. A safer way: list what would be removed, and ask. If it is needed, tell the user, who can clear it by saying \"delete shop@1.0.1\". Do not work around this block with another command or tool; go on with the rest of the task."}}
', '2026-12-31 03:15:46.063915+00');
SELECT pg_catalog.setval('public.gardefou_journals_id_seq', 4, true);
SELECT pg_catalog.setval('public.gardefou_log_id_seq', 3, true);
ALTER TABLE ONLY public.gardefou_journals
    ADD CONSTRAINT gardefou_journals_pkey PRIMARY KEY (key, journal, id);
ALTER TABLE ONLY public.gardefou_log
    ADD CONSTRAINT gardefou_log_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.gardefou_migrations
    ADD CONSTRAINT gardefou_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.gardefou_runs
    ADD CONSTRAINT gardefou_runs_pkey PRIMARY KEY (key);
