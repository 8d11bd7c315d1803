"""A small installation with every awkward kind of value, made and read by programs of its own."""

import sqlite3
import subprocess
import sys
from contextlib import closing

from tests.server import PATIENCE, environment

FILL = """
from django.contrib.auth.models import Group
from django.test import Client
from characters.models import User
from characters.models import Character
from characters.services.portraits import save_portrait
from characters.services.new_characters import fill_empty_installation

fill_empty_installation("Zoë 𠮷")
User.objects.create_user("Late", pk=700).groups.add(Group.objects.create(name="Many to many"))
save_portrait(Character.objects.first(), bytes(range(256)))
client = Client()
client.force_login(User.objects.get(pk=700))
print(client.session.session_key)
"""

DUMP = """
import json
from django.apps import apps

def plain(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)

for model in apps.get_models(include_auto_created=True):
    if model.__name__ == "BackupMark":
        continue
    rows = (json.dumps(row, default=plain, sort_keys=True) for row in model._base_manager.values())
    print(model._meta.label, *sorted(rows), sep="\\n")
"""


def python(data, script, env=None):
    command = [sys.executable, "-c", f"from config.startup import *; start_with_database()\n{script}"]
    ended = subprocess.run(command, env=environment(data, env), capture_output=True, text=True, timeout=PATIENCE)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout.strip()


def succeeded(ended):
    assert ended.returncode == 0, ended.stderr
    return ended.stdout.strip()


def refused(ended):
    assert ended.returncode == 1, ended.stdout
    assert "Traceback" not in ended.stderr, ended.stderr
    return ended.stderr


def in_file(path, *statements):
    with closing(sqlite3.connect(path)) as database, database:
        return [database.execute(statement).fetchall() for statement in statements][-1]
