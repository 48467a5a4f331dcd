from judging.views import (
    classroom,
    dashboard,
    downloads,
    games,
    one_shot,
    pen,
    questions,
    rounds,
    runner,
)

app_name = "judging"
urlpatterns = [
    *runner.urlpatterns,
    *rounds.urlpatterns,
    *games.urlpatterns,
    *classroom.urlpatterns,
    *dashboard.urlpatterns,
    *downloads.urlpatterns,
    *one_shot.urlpatterns,
    *pen.urlpatterns,
    *questions.urlpatterns,
]
