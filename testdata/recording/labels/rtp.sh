# shellcheck shell=bash disable=SC2154
# Short one-way audio and video streams from ffmpeg, in real time and without RTCP.

# Nothing answers RTP, and the capture filter drops the ICMP errors of a closed port.
rtp_serve() {
  :
}

rtp_flow() {
  local codec rate size choice input encoder host=$peer_address
  if ((peer_family == 6)); then host="[$host]"; fi
  pick codec pcm_mulaw pcm_alaw g722 libopus libopus aac libx264 libx264 libvpx mpeg4
  pick size 1000 1100 1200 1232
  input="anoisesrc=color=pink:seed=$RANDOM:duration=0.26"
  encoder=(-codec "$codec")
  case $codec in
    pcm_*)
      pick choice 160 160 240
      input+=:sample_rate=8000:nb_samples=$choice
      ;;
    g722) input+=:sample_rate=16000:nb_samples=320 ;;
    libopus | aac)
      between rate 16 128
      encoder+=(-b:a "${rate}k" -max_delay 0)
      ;;
    *)
      pick input testsrc2 mandelbrot
      pick choice 160x120 320x180 352x288
      between rate 100 350
      input+="=size=$choice:rate=25"
      encoder+=(-frames:v 6 -b:v "${rate}k" -pix_fmt yuv420p -threads 1)
      if [[ $codec == libx264 ]]; then encoder+=(-preset veryfast -tune zerolatency); fi
      if [[ $codec == libvpx ]]; then encoder+=(-deadline realtime -lag-in-frames 0); fi
      if [[ $codec == mpeg4 ]]; then encoder+=(-qmin 16); fi
      ;;
  esac
  client ffmpeg -nostdin -v error -re -f lavfi -i "$input" "${encoder[@]}" -rtpflags skip_rtcp \
    -f rtp "rtp://$host:${port[rtp]}?pkt_size=$size"
}
