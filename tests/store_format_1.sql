PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE entries (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "entries" VALUES('c7d141482d9a344563c262c630a56bed89a5f5561c374a3c741a968de1c3c682','true');
INSERT INTO "entries" VALUES('96537157e0daa5378b24b8c1e480fc83487e1e7b9dd9ec8a85b6542cde29dc9b','{"limit": 8, "reply": {"text": "\ub9d1\uc74c", "finish_reason": "stop", "error": null, "prompt_tokens": 5, "completion_tokens": 2}}');
INSERT INTO "entries" VALUES('c9e42407188f6a365f34534c5c97bae23dc3b716bb4775935a1a9eca3b954667:8','{"text": "half", "finish_reason": "length", "error": null, "prompt_tokens": 5, "completion_tokens": 8}');
COMMIT;
