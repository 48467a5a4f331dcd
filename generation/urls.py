from generation.views import ask, draw, invent, jobs, made, parses, recognise, rooms, watch

app_name = "generation"
urlpatterns = [
    *ask.urlpatterns,
    *draw.urlpatterns,
    *invent.urlpatterns,
    *jobs.urlpatterns,
    *made.urlpatterns,
    *parses.urlpatterns,
    *recognise.urlpatterns,
    *rooms.urlpatterns,
    *watch.urlpatterns,
]
