"""The operations of each migration. The first makes the tables."""

from django.db import migrations as m
from django.db import models
from django.db.models import CASCADE, Q


def key():
    return "id", models.AutoField(primary_key=True)


def rank_members(apps, editor):
    apps.get_model("shop", "Member").objects.update(rank=3)


STEPS = [
    [
        m.CreateModel("Person", [key(), ("name", models.CharField(max_length=20)),
                                 ("password", models.CharField(max_length=60)), ("joined", models.DateTimeField())]),
        m.CreateModel("Purchase", [key(), ("buyer", models.ForeignKey("shop.Person", CASCADE)),
                                   ("code", models.IntegerField()), ("note", models.CharField(max_length=20, null=True)),
                                   ("legacy", models.CharField(max_length=20, default="none"))]),
        m.CreateModel("Token", [key(), ("digest", models.CharField(max_length=60))]),
    ],
    [m.AddField("Person", "rank", models.IntegerField(default=1))],
    [m.AddField("Person", "motto", models.TextField(null=True))],
    [m.AlterField("Person", "name", models.CharField(max_length=200))],
    [m.AlterField("Purchase", "note", models.CharField(max_length=20, default="no note"))],
    [m.RenameField("Person", "password", "secret")],
    [m.AlterField("Person", "secret", models.CharField(max_length=90, db_column="pass_hash"))],
    [m.RenameModel("Person", "Member")],
    [m.AlterModelTable("Token", "shop_old_token")],
    [m.RemoveField("Purchase", "legacy")],
    [m.AlterField("Purchase", "code", models.CharField(max_length=20))],
    [m.AddIndex("Member", models.Index(fields=["name"], name="member_by_name"))],
    [m.AlterUniqueTogether("Purchase", {("buyer", "code")})],
    [m.AddConstraint("Member", models.CheckConstraint(check=Q(rank__gte=0), name="rank_is_positive"))],
    [m.RunPython(rank_members, m.RunPython.noop)],
    [m.CreateModel("Club", [key(), ("title", models.CharField(max_length=20)),
                            ("members", models.ManyToManyField("shop.Member"))])],
    [m.DeleteModel("Club")],
]
