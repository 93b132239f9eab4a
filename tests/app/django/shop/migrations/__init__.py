"""Makes a migration of each step, since Django wants a module for each. SITE_ATOMIC=0 makes them not atomic."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from shop.steps import STEPS

folder = TemporaryDirectory()
__path__.append(folder.name)
for number in range(len(STEPS)):
    Path(folder.name, f"m{number:02}.py").write_text(f"""
from django.db import migrations
from shop.steps import STEPS

class Migration(migrations.Migration):
    atomic = {os.environ.get("SITE_ATOMIC") != "0"}
    dependencies = {[("shop", f"m{number - 1:02}")] if number else []}
    operations = STEPS[{number}]
""")
