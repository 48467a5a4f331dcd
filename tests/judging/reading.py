"""What a study's owner can read of it: pages, the download and the pay list."""

import csv
import io
import json
import zipfile

from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from judging.results import live


class Owner(Client):
    def __init__(self, study):
        super().__init__()
        self.study = study
        self.force_login(study.owner)

    def admin(self, page="change", **form):
        address = reverse(f"admin:judging_study_{page}", args=[self.study.pk])
        return self.post(address, form, follow=True) if form else self.get(address)

    def dashboard(self):
        live._cached(self.study.key).fresh_until = 0
        return self.get(reverse("judging:dashboard-study", args=[self.study.key]))

    def findings(self):
        return as_json(self.dashboard().context["summary"])

    def download(self):
        content = self.get(reverse("judging:study-export", args=[self.study.key]) + "?ids")
        return unzipped(content.getvalue())

    def pay_list(self):
        return rows(self.get(reverse("judging:study-pay-list", args=[self.study.key])).getvalue())


def as_json(summary):
    return json.loads(json.dumps([finding.as_json() for finding in summary.findings]))


def unzipped(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def analyzed(download, folder):
    (path := folder / "answers.csv").write_bytes(download["answers.csv"])
    call_command("analyze", path, "--json", stdout=(printed := io.StringIO()))
    return json.loads(printed.getvalue())
