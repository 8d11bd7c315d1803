import json

from django.test import Client

from characters.models import ApiToken


class ApiClient:
    """A script with a user's token."""

    def __init__(self, user):
        self.secret = ApiToken.issue(user, "A script")
        self._client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.secret}"})

    def __call__(self, method, path, body=None, **query):
        data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        return self._client.generic(method, f"/api/v1{path}", data, "application/json", query_params=query)

    def get(self, path, **query):
        answer = self("GET", path, **query)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def write(self, method, character, more="", body=None, **query):
        """Against the character's current revision."""
        path = f"/characters/{character.pk}"
        return self(method, path + more, body, revision=self.get(path)["revision"], **query)

    def change(self, character, edit):
        file = self.get(f"/characters/{character.pk}")["file"]
        edit(file)
        return self.write("PUT", character, body=file)
