from django.urls import path

from tutor.practice.views import (
    approved,
    attempts,
    media,
    microphone,
    review,
    runs,
    sessions,
    sounds,
    words,
)

app_name = "practice"
urlpatterns = [
    path("practise/", words.words, name="words"),
    path("practise/<uuid:word_id>/", words.word, name="word"),
    path("practise/choose/", words.choose, name="choose"),
    path("practise/microphone/", microphone.choose, name="microphone"),
    path("practise/today/", runs.start, name="run_start"),
    path("practise/today/<uuid:run_id>/<int:number>/", runs.step, name="run_step"),
    path("practise/today/<uuid:run_id>/end/", runs.end, name="run_end"),
    path("sounds/", sounds.sounds, name="sounds"),
    path("sounds/<str:symbol>/", sounds.sound, name="sound"),
    path("progress/", attempts.own_progress, name="progress"),
    path("progress/<uuid:attempt_id>/", attempts.attempt, name="own_attempt"),
    path("progress/<uuid:attempt_id>/result/", attempts.result, name="result"),
    path("progress/<uuid:attempt_id>/send/", attempts.send, name="send"),
    path("progress/<uuid:attempt_id>/reply/", attempts.reply, name="own_reply"),
    path("attempts/<uuid:attempt_id>/video/", media.attempt_video, name="attempt_video"),
    path("attempts/<uuid:attempt_id>/replay/", media.replay, name="replay"),
    path("attempts/<uuid:attempt_id>/replay/<uuid:earlier_id>/", media.replay, name="replay"),
    path("references/<uuid:reference_id>/mouth/", media.mouth, name="mouth"),
    path("review/", review.queue, name="queue"),
    path("review/<uuid:attempt_id>/", review.attempt, name="review"),
    path("rulings/<uuid:ruling_id>/reply/", review.signed_reply, name="signed_reply"),
    path("rulings/<uuid:ruling_id>/undo/", review.undo, name="undo"),
    path("learners/<uuid:learner_id>/approved/", approved.takes, name="approved"),
    path("learners/<uuid:learner_id>/sessions/", sessions.start, name="session_start"),
    path("sessions/<uuid:session_id>/", sessions.summary, name="session"),
    path("sessions/<uuid:session_id>/notes/", sessions.notes, name="session_notes"),
    path("sessions/<uuid:session_id>/end/", sessions.end, name="session_end"),
    path("sessions/<uuid:session_id>/<uuid:word_id>/", sessions.step, name="session_step"),
    path("sessions/<uuid:session_id>/<uuid:word_id>/score/", sessions.score, name="session_score"),
    path(
        "sessions/<uuid:session_id>/<uuid:word_id>/camera/", sessions.camera, name="session_camera"
    ),
    path("approved/<uuid:take_id>/retire/", approved.retire, name="retire_take"),
    path("learners/<uuid:learner_id>/matched/", approved.matched, name="matched"),
    path("matched/<uuid:attempt_id>/retire/", approved.retire_matched, name="retire_matched"),
]
